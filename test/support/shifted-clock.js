// Loaded into a process with --import. Its clock is off by CLOCK_SHIFT_MS until it gets SIGUSR2.
let shift = Number(process.env.CLOCK_SHIFT_MS);
process.on('SIGUSR2', () => (shift = 0));

const now = Date.now;
globalThis.Date = new Proxy(Date, {
  construct: (target, args, own) => Reflect.construct(target, args.length > 0 ? args : [now() + shift], own),
});
Date.now = () => now() + shift;
