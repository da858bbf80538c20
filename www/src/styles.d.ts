/** All of www/styles as one string, put together by tools/bundle.mjs. */
declare module 'loopscope:styles' {
  const styles: string;
  export default styles;
}
