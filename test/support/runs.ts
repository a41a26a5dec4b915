/** How many cases a slow property tries. `npm run check:release` has the time for all of them. */
export const runsOf = (all) => (process.env.PROBATIVE_TEST_FULL === '1' ? all : Math.ceil(all / 3));
