// For `workerd test`. The job runs in a handler, since a Worker may generate code while it starts.
import { mainJob } from "./main-job.js";

export default {
  async test() {
    console.log(await mainJob());
  },
};
