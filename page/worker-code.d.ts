/** worker.ts with the engine, bundled into one script by scripts/build-page.mjs. */
declare module 'worker-code' {
  const code: string;
  export default code;
}
