import { randomBytes, randomInt } from 'node:crypto';

const MAJOR_VERSIONS = { 2000: 8, 2005: 9, 2022: 16 };

/** What one database of the test server holds. `ddl.js` changes it, and `sys.js` shows it as catalog views. */
export class Catalog {
  schemas = ['dbo', 'guest', 'INFORMATION_SCHEMA', 'sys'].map((name, index) => ({ name, id: index + 1 }));
  aliases = [];
  /** Tables and views. */
  objects = [];
  /** `{ state: 'G' | 'D', permission, user, schema?, object? }` */
  permissions = [];
  #isCaseSensitive;
  #ids = new Set();

  constructor({ version = 2022, caseSensitive = false }) {
    this.majorVersion = MAJOR_VERSIONS[version];
    this.#isCaseSensitive = caseSensitive;
  }

  /** Ids differ between installations, and so does their order. */
  newId() {
    const id = randomInt(1000, 2 ** 31);
    return this.#ids.has(id) ? this.newId() : (this.#ids.add(id), id);
  }

  isSame(a, b) {
    return this.#isCaseSensitive ? a === b : a.toLowerCase() === b.toLowerCase();
  }

  find(items, name) {
    const item = items.find((each) => this.isSame(each.name, name));
    if (!item) throw new Error(`The test server has no "${name}".`);
    return item;
  }

  schema(name = 'dbo') {
    return this.find(this.schemas, name);
  }

  object([schemaName, name]) {
    const schema = this.schema(schemaName);
    return this.find(
      this.objects.filter((object) => object.schema === schema),
      name,
    );
  }

  addObject([schemaName, name], type) {
    const parts = { columns: [], indexes: [], foreignKeys: [], properties: [], lastColumnId: 0 };
    const object = { id: this.newId(), schema: this.schema(schemaName), name, type, ...parts };
    this.objects.push(object);
    return object;
  }

  addColumn(object, column) {
    object.columns.push(Object.assign(column, { id: ++object.lastColumnId }));
    return column;
  }

  /** The name given, or else one as the server generates them. */
  constraintName(name, prefix, table) {
    const suffix = randomBytes(this.majorVersion > 9 ? 8 : 4).toHex();
    return { name: name ?? `${prefix}__${table.name.slice(0, 8)}__${suffix.toUpperCase()}`, isSystemNamed: !name };
  }
}
