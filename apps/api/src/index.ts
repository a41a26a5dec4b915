export { ApiModule, printApiSchema } from './api.module.js';
export { consistencyQuerySchema, inclusionQuerySchema } from './exports/audit.controller.js';
export { ReadModelsGuard } from './graphql/read-models.guard.js';
export { WitnessingModule } from './exports/witnessing.module.js';
