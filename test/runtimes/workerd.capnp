using Workerd = import "/workerd/workerd.capnp";

# It listens on no socket, and sends no traces.
const config :Workerd.Config = (
  services = [
    (name = "job", worker = (
      modules = [(name = "worker.js", esModule = embed "worker.js")],
      compatibilityDate = "2026-12-01",
    )),
    # Where the global `fetch` goes. Left out, it would reach every public address.
    (name = "internet", network = (allow = [])),
  ],
);
