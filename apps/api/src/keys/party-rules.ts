import { defaultFieldResolver, isObjectType, type GraphQLSchema } from 'graphql';
import type { Finding } from '#lib/domain/findings';
import { isOwn, notForParty, type Principal } from '#lib/platform/access';
import type { Loaders } from '../graphql/loaders.js';

type Args = Record<string, unknown>;

interface Asked {
  args: Args;
  party: string[];
  load: Loaders;
  resolve: (args: Args) => unknown;
}

type Rule = (asked: Asked) => unknown;

const refused: Rule = ({ party }) => {
  throw notForParty(party);
};

/** Another party's session is answered as one that does not exist is. */
const ofSession =
  (idName: string): Rule =>
  async ({ args, party, load, resolve }) => {
    await load.lag();
    const session = await load.session.load(String(args[idName]));
    return resolve(session && isOwn(session.actors, party) ? args : { ...args, [idName]: '' });
  };

const ofSessions: Rule = ({ args, party, resolve }) =>
  resolve({ ...args, filter: { ...(args.filter as Args), party } });

const ofActor: Rule = ({ args, party, resolve }) => {
  const actor = args.actor ?? (party.length === 1 ? party[0] : null);
  if (party.some((own) => own === actor)) return resolve({ ...args, actor });
  throw notForParty(party, 'must name one of those as `actor`');
};

const ofFindings: Rule = ({ args, party, resolve }) => resolve({ ...args, party });

/** A field of Query or Mutation that is not here is refused. Any other is about something that passed a rule. */
const RULES: Record<string, Rule> = {
  'Query.session': ofSession('id'),
  'Query.replay': ofSession('sessionId'),
  'Query.sessions': ofSessions,
  'Query.sessionCount': ofSessions,
  'Query.replays': ofSessions,
  'Query.backtest': ofSessions,
  'Query.callRates': ofActor,
  'Query.policyDistribution': ofActor,
  'Query.findings': ofFindings,
  'Query.findingFunnel': ofFindings,
  'Query.finding': async ({ args, party, resolve }) => {
    const finding = (await resolve(args)) as Finding | null;
    return party.some((own) => own === finding?.subject.actor) ? finding : null;
  },
  // The exporter holds it to the party's sessions, as it does a download.
  'Mutation.requestExport': ({ args, resolve }) => resolve(args),
  // A finding may show in a call that is shared with another party, and what the operator makes of it is the operator's.
  'Occurrence.events': refused,
  'Finding.triage': refused,
  'Finding.sync': refused,
};

/** Holds every request of a key that is bound to actors to those actors. */
export function withPartyRules(schema: GraphQLSchema): GraphQLSchema {
  const roots = [schema.getQueryType(), schema.getMutationType()];
  for (const type of Object.values(schema.getTypeMap()).filter(isObjectType)) {
    for (const field of Object.values(type.getFields())) {
      const rule = RULES[`${type.name}.${field.name}`] ?? (roots.includes(type) ? refused : null);
      if (!rule) continue;
      const own = field.resolve ?? defaultFieldResolver;
      field.resolve = (source, args: Args, context: { principal: Principal; loaders: Loaders }, info) => {
        const resolve = (given: Args): unknown => own(source, given, context, info);
        const party = context.principal.actors;
        return party ? rule({ args, party, load: context.loaders, resolve }) : resolve(args);
      };
    }
  }
  return schema;
}
