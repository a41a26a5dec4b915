export { IngestModule } from './ingest.module.js';
export { InboxModule } from './inbox.module.js';
export { callQuerySchema } from './calls.controller.js';
export { evidenceQuerySchema, importQuerySchema } from './evidence.controller.js';
