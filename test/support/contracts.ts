// An interface as a list of terms. What it offers may not go, and what it demands of something old may not be new.

const offer = (term) => ({ term });
const demand = (of, what) => ({ term: `${of} needs ${what}`, of });

export function breaksOf(before, now) {
  const [had, has] = [before, now].map((terms) => new Set(terms.map(({ term }) => term)));
  return [
    ...before.filter(({ term, of }) => !of && !has.has(term)).map(({ term }) => `gone: ${term}`),
    ...now.filter(({ term, of }) => had.has(of) && !had.has(term)).map(({ term }) => `new: ${term}`),
  ];
}

export const commandTerms = (commands) =>
  commands.flatMap(({ command, arguments: args, flags }) => [
    offer(command),
    ...args.flatMap(({ required, variadic }, i) => [
      offer(`${command} argument ${i + 1}`),
      ...(variadic ? [offer(`${command} argument ${i + 1}, repeated`)] : []),
      ...(required ? [demand(command, `argument ${i + 1}`)] : []),
    ]),
    ...flags.flatMap(({ names, value, required, choices = [] }) => [
      ...(value === 'required' ? [] : names.map((name) => offer(`${command} ${name}`))),
      ...(value === 'none' ? [] : names.map((name) => offer(`${command} ${name} VALUE`))),
      ...choices.map((choice) => offer(`${command} ${names[0]} ${choice}`)),
      ...(required ? [demand(command, names[0])] : []),
    ]),
  ]);

/** A request may not need more members than it did, and a reply may not leave out one that it always had. */
function schemaTerms(place, schema, isRequest) {
  if (typeof schema !== 'object') return [];
  const { properties = {}, required = [], items, anyOf = [], oneOf = [], allOf = [] } = schema;
  return [
    offer(place),
    ...[schema.type ?? []].flat().flatMap((type) => (type === 'null' && !isRequest ? [] : offer(`${place}: ${type}`))),
    ...(schema.enum ?? []).map((value) => offer(`${place} = ${value}`)),
    ...required.map((name) => (isRequest ? demand(place, name) : offer(`${place} always has ${name}`))),
    ...Object.entries(properties).flatMap(([name, member]) => schemaTerms(`${place}.${name}`, member, isRequest)),
    ...schemaTerms(`${place}[]`, items, isRequest),
    ...[...anyOf, ...oneOf, ...allOf].flatMap((branch) => schemaTerms(place, branch, isRequest)),
  ];
}

const bodyTerms = (place, body, isRequest) =>
  Object.entries(body?.content ?? {}).flatMap(([type, { schema = {} }]) =>
    schemaTerms(`${place} ${type} $`, schema, isRequest),
  );

function operationTerms(route, { parameters = [], requestBody, responses, security = [] }) {
  return [
    offer(route),
    ...security.flatMap((scheme) => Object.values(scheme).flat()).map((scope) => demand(route, `the scope ${scope}`)),
    ...parameters.flatMap(({ name, in: where, required, schema = {} }) => [
      ...schemaTerms(`${route} ${where} ${name}`, schema, true),
      ...(required ? [demand(route, `${where} ${name}`)] : []),
    ]),
    ...bodyTerms(`${route} takes`, requestBody, true),
    ...Object.entries(responses)
      .filter(([status]) => status.startsWith('2'))
      .flatMap(([status, reply]) => [offer(`${route} ${status}`), ...bodyTerms(`${route} ${status}`, reply, false)]),
  ];
}

export const routeTerms = ({ paths, components }) => [
  ...Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).flatMap(([method, operation]) =>
      operationTerms(`${method.toUpperCase()} ${path}`, operation),
    ),
  ),
  ...Object.entries(components.schemas).flatMap(([name, schema]) => schemaTerms(name, schema, false)),
];
