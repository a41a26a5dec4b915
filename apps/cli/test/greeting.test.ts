import { Config } from '#lib/platform/config';
import { greeting } from '../src/greeting.js';

const greet = (only) =>
  greeting({ url: 'http://127.0.0.1:4000', config: new Config({}), needsKey: false, only }).join('\n');

test.each([
  [undefined, ['Console', 'Explore', 'Query', 'Import']],
  [['api'], ['Console', 'Explore', 'Query', 'Health']],
  [['ingest'], ['Import', 'Health']],
  [['projector', 'findings'], ['Health']],
])('a server with the services %j suggests %j', (only, suggested) => {
  expect(greet(only).match(/(?<=^ {2})\w+/gm)).toEqual(suggested);
});

test('a server with some of the services names them, and does not offer the demo', () => {
  expect(greet(['projector', 'findings'])).toContain('; only projector, findings)');
  expect(greet(['api'])).not.toContain('--demo');
  expect(greet(undefined)).toContain('--demo');
});
