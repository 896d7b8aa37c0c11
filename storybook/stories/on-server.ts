import type { StoryObj } from "@storybook/web-components-vite";
import { serve, type ServeOptions, type TestServer } from "../../packages/elements/src/test/server.js";

/** Plays a scene on a server that has these options. */
export function onServer(options: ServeOptions, story: StoryObj): StoryObj {
  let loading: Promise<{ server: TestServer }> | undefined;
  return {
    ...story,
    loaders: () => (loading ??= serve(options).then((server) => ({ server }))),
    beforeEach: () => () => void (loading = undefined),
  };
}
