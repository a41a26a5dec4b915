export { ProbativeError, type Receipt } from '#lib/domain/events';
export { allNodes, gql, pagesOf, type ResultOf, type VariablesOf } from '#lib/domain/graphql';
export * from './api-client.js';
export * from './calls.js';
export * from './evaluations.js';
export * from './findings.js';
export * from './profiles.js';
export * from './reports.js';
export * from './unknown-id.js';
