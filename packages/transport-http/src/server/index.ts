export { createTokens } from "./access/tokens.ts";
export { createHttpApi } from "./api.ts";
export { listen } from "./listen.ts";
export { startWebhooks } from "./webhooks/webhooks.ts";
