import * as z from "zod";

// zod would try `new Function`, which the Content-Security-Policy refuses and reports.
z.config({ jitless: true });
