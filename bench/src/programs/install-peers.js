// Installs the pinned peers, unless they are there. A test of `threadkeep acp` uses one of them.
import { peerPath } from "../peers.js";

peerPath(".");
