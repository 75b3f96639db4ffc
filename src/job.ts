import { superviseJob } from "./providers/job-folder.ts";

void superviseJob(process.argv[2] ?? "");
