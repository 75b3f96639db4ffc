import { live, type Order } from "./live.ts";

process.on("message", async (order: Order) => process.send?.(await live(order)));
