// Loaded first in every process that writes a sample, so that none names a real host or user.
import { syncBuiltinESMExports } from "node:module";
import os from "node:os";

const user = { ...os.userInfo(), username: "sample", homedir: process.env.HOME };
Object.assign(os, { hostname: () => "sample-host", userInfo: () => user });
syncBuiltinESMExports();
