/** `engine_bg.wasm`, compressed with Brotli, in base 64. `../tools/embed.js` writes it. */
declare const embedded: string;
export default embedded;
