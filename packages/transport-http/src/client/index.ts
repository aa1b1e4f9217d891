export { createHttpBackend } from "./http-backend.ts";
export { signIn } from "./sign-in.ts";
