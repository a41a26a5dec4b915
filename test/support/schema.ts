import {
  buildClientSchema,
  getIntrospectionQuery,
  getNamedType,
  getNullableType,
  isEnumType,
  isInputObjectType,
  isLeafType,
  isListType,
  isObjectType,
  isRequiredArgument,
  isRequiredInputField,
} from 'graphql';

/** The schema that a running server reports. */
export async function introspect(server, headers = {}) {
  return buildClientSchema((await server.post('/graphql', { query: getIntrospectionQuery() }, headers)).body.data);
}

/** A value that passes validation, and need not name anything. */
function anyValue(wrapped) {
  const type = getNullableType(wrapped);
  if (isListType(type)) return `[${anyValue(type.ofType)}]`;
  if (isEnumType(type)) return type.getValues()[0].name;
  if (isInputObjectType(type)) {
    const fields = Object.values(type.getFields()).filter(isRequiredInputField);
    return `{ ${fields.map((field) => `${field.name}: ${anyValue(field.type)}`).join(' ')} }`;
  }
  return { Int: '1', Long: '1', Float: '1', Boolean: 'true' }[type.name] ?? '"none"';
}

/** A field with its required arguments. `given` holds GraphQL literals by argument name. */
export function callOf(field, given = {}) {
  const args = field.args.filter((arg) => isRequiredArgument(arg) || arg.name in given);
  const pairs = args.map(({ name, type }) => `${name}: ${given[name] ?? anyValue(type)}`);
  return pairs.length > 0 ? `${field.name}(${pairs.join(' ')})` : field.name;
}

/** The smallest valid document for each field of Query and Mutation. */
export function rootOperations(schema) {
  return Object.entries({ query: schema.getQueryType(), mutation: schema.getMutationType() }).flatMap(([kind, type]) =>
    Object.values(type.getFields()).map((field) => ({
      name: field.name,
      description: field.description,
      query: `${kind} { ${callOf(field)} ${isLeafType(getNamedType(field.type)) ? '' : '{ __typename }'} }`,
    })),
  );
}

/**
 * A query that selects every field reachable from one field of Query. Each type is followed to its end where it is
 * nearest the root. Wherever else it occurs it gets its own values and those of its members.
 */
export function everythingUnder(root, given) {
  const nearest = new Map([[getNamedType(root.type), root]]);
  const fieldsOf = (type) => (isObjectType(type) ? Object.values(type.getFields()) : []);
  for (const type of nearest.keys()) {
    for (const field of fieldsOf(type))
      if (!nearest.has(getNamedType(field.type))) nearest.set(getNamedType(field.type), field);
  }
  function select(field, onMainPath, levels) {
    const type = getNamedType(field.type);
    // A page of campaigns in each campaign would multiply past any limit.
    if (field.name === 'earlier') return 'earlier(first: 1) { id }';
    if (isLeafType(type)) return callOf(field, given);
    if (!isObjectType(type)) throw new Error(`Teach this function to select from ${type.name}.`);
    const main = onMainPath && nearest.get(type) === field;
    if (!main && levels === 0) return '';
    const left = main ? 2 : levels - Number(!type.name.endsWith('Connection'));
    return `${callOf(field, given)} { __typename ${fieldsOf(type)
      .map((member) => select(member, main, left))
      .join(' ')} }`;
  }
  return `{ ${select(root, true, 2)} }`;
}
