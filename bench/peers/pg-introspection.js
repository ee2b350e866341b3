import pg from 'pg';
import { makeIntrospectionQuery, parseIntrospectionResults } from 'pg-introspection';

const client = new pg.Client({ connectionString: process.argv[2] });
await client.connect();
const { rows } = await client.query(makeIntrospectionQuery());
await client.end();
console.log(parseIntrospectionResults(rows[0].introspection).attributes.length);
