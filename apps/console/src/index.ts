export * from './console.module.js';
export { sendErrorPage } from './error-page.js';
