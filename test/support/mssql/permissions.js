// The rules of Microsoft's "Metadata Visibility Configuration", for one user.

export function accessOf(catalog, user) {
  const isOwner = user === 'dbo';
  const own = catalog.permissions.filter((each) => each.user === user || each.user === 'public');
  const has = (state, permission, { schema, object }) =>
    own.some(
      (each) =>
        each.state === state &&
        [permission, 'CONTROL'].includes(each.permission) &&
        (each.object ? each.object === object : !each.schema || each.schema === schema),
    );
  /** A DENY at any enclosing scope outranks a GRANT. */
  const can = (permission, scope) => isOwner || (has('G', permission, scope) && !has('D', permission, scope));
  const sees = (object) => {
    const scope = { schema: object.schema, object };
    return isOwner || (!has('D', 'VIEW DEFINITION', scope) && own.some(({ permission }) => can(permission, scope)));
  };
  return { can, sees, permissions: isOwner ? catalog.permissions : own };
}
