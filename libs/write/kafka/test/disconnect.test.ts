import { jest } from '@jest/globals';
import { disconnected } from '../src/client/disconnect.js';

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

test('a client that never disconnects is given up', async () => {
  const done = jest.fn();
  void disconnected(new Promise(() => undefined), Promise.resolve()).then(done);
  await jest.advanceTimersByTimeAsync(9999);
  expect(done).not.toHaveBeenCalled();
  await jest.advanceTimersByTimeAsync(1);
  expect(done).toHaveBeenCalled();
});

test('one that fails to disconnect is no failure, and leaves no timer', async () => {
  await disconnected(Promise.reject(new Error('gone')));
  expect(jest.getTimerCount()).toBe(0);
});
