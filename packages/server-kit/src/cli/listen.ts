import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { messageOf } from "../../../transport/src/protocol/problem.js";
import { UsageError } from "./usage-error.js";

export async function listen(port: number, host: string): Promise<Server> {
  const server = createServer();
  try {
    await once(server.listen(port, host), "listening");
    return server;
  } catch (error) {
    switch ((error as NodeJS.ErrnoException).code) {
      case "EADDRINUSE":
        throw new UsageError(`Port ${port} is in use. Stop what is using it, or choose another with --port.`);
      case "EACCES":
        throw new UsageError(`This user may not listen on port ${port}. Choose one above 1023 with --port.`);
      default:
        throw new UsageError(
          `Cannot listen on ${host} (${messageOf(error)}). Give --host one of this machine's addresses.`,
        );
    }
  }
}
