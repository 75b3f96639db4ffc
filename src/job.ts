import { superviseJob } from "./providers/process/job-folder.ts";

void superviseJob(process.argv[2] ?? "");
