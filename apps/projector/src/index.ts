export { ProjectorModule } from './projector.module.js';
export { FindingsModule } from './findings/findings.module.js';
export * from './erasure.module.js';
