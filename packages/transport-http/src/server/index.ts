export { createHttpApi } from "./api.ts";
export { listen } from "./listen.ts";
export { createTokens } from "./tokens.ts";
export { startWebhooks } from "./webhooks/webhooks.ts";
