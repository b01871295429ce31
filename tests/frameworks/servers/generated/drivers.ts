// Starts a built app in its real framework. Its own table says which URLs are worth a request.

import { subscribe } from "node:diagnostics_channel";
import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import { createRequire } from "node:module";
import type { AddressInfo } from "node:net";
import type { Generator } from "./draft.ts";

/** A method, or `ALL`, and a pattern in the framework's notation. */
type Row = [string, string];

export interface Running {
  table: Row[];
  send(method: string, url: string): Promise<unknown>;
}

// biome-ignore lint/suspicious/noExplicitAny: It is whatever the generated code built.
type Built = any;
type Driver = (app: Built) => Promise<Running>;

const HOST = "shop.example.test";
const headers = { host: HOST, authorization: `Basic ${btoa("tea:pot")}` };

function request(method: string, url: string): Request {
  return new Request(`http://${HOST}${url}`, { method, headers });
}

/** Express forgets where a router is mounted, and hides a mounted app, so this notes both. */
function noteMounts(owner: Built, stackOf: (self: Built) => Built[]): void {
  const use = owner.use;
  owner.use = function (this: Built, ...given: Built[]): Built {
    const hasPath = typeof [given[0]].flat(9)[0] !== "function";
    const added = given.slice(Number(hasPath)).flat(9);
    const result = use.apply(this, given);
    for (const [at, layer] of stackOf(this).slice(-added.length).entries()) {
      layer.mount = { paths: hasPath ? given[0] : "", child: added[at] };
    }
    return result;
  };
}

// Version 4 has `lazyrouter`, and throws if `router` is read.
const stackOf = (it: Built): Built[] =>
  it.stack ?? (it.lazyrouter ? it._router : it.router)?.stack ?? [];

function expressTable(router: Built, prefix: string): Row[] {
  const text = (paths: Built): string[] =>
    [paths].flat().map((it) => it.source?.replace(/[\\^$]/g, "") ?? it);
  return stackOf(router).flatMap(({ route, mount }): Row[] => {
    if (!route)
      return text(mount?.paths ?? []).flatMap((it) => expressTable(mount.child, prefix + it));
    const methods = Object.keys(route.methods).map((it) => it.replace("_", "").toUpperCase());
    const end = (path: string): string => (path === "/" ? "" : path);
    return text(route.path).flatMap((path) => methods.map((it): Row => [it, prefix + end(path)]));
  });
}

/** `koa-mount` hides what it mounts, so the apps' `mount` is one that notes it. */
function koaTable(middleware: Built, prefix: string): Row[] {
  if (middleware.mounted) {
    const [inner, path = ""] = middleware.mounted.toReversed();
    return koaTable(inner, prefix + path.replace(/\/$/, ""));
  }
  const list = middleware.composed ?? middleware.middleware;
  if (list) return list.flatMap((it: Built) => koaTable(it, prefix));
  return (middleware.router?.stack ?? []).flatMap(({ methods, path }: Built) => {
    const text = path.source?.replace(/[\\^$]/g, "") ?? path.replace("/(.*)", "/*");
    return methods.map((it: string): Row => [it, prefix + text]);
  });
}

/** Makes the function that a package exports note its arguments on its result. */
function noteArguments(name: string, note: (given: Built[]) => object): void {
  const require = createRequire(import.meta.url);
  const real = require(name);
  const noting = (...given: Built[]): Built => {
    const made = real(...given);
    return Object.assign((...passed: Built[]) => made(...passed), note(given));
  };
  (require.cache[require.resolve(name)] as Built).exports = noting;
}

/** One loopback server passes requests to whichever app was started last. */
async function overLoopback(tableOf = (app: Built) => expressTable(app, "")): Promise<Driver> {
  let current: RequestListener;
  const server = createServer((request, response) => current(request, response));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  return async (app) => {
    current = app.callback?.() ?? app;
    return {
      table: tableOf(app),
      send: async (method, url) =>
        (await fetch(`http://127.0.0.1:${port}${url}`, { method, headers })).text(),
    };
  };
}

/** Each must be called before the first app is loaded. */
export const DRIVERS: Record<Generator["name"], () => Promise<Driver>> = {
  express() {
    for (const name of ["express", "express4"]) {
      const { Router, application } = createRequire(import.meta.url)(name);
      noteMounts(Router.use ? Router : Router.prototype, stackOf);
      noteMounts(application, stackOf);
    }
    return overLoopback();
  },
  async nest() {
    const drive = await overLoopback();
    return async (app) => drive((await app.init()).getHttpAdapter().getInstance());
  },
  koa() {
    noteArguments("koa-mount", (mounted) => ({ mounted }));
    noteArguments("koa-compose", ([composed]) => ({ composed }));
    return overLoopback((app) => koaTable(app, ""));
  },
  hono: async () => async (app) => ({
    table: app.routes.map((it: Built): Row => [it.method, it.path]),
    send: async (method, url) => app.fetch(request(method, url)),
  }),
  elysia: async () => async (app) => {
    await app.modules;
    return {
      table: app.routes.map((it: Built): Row => [it.method, it.path]),
      send: (method, url) => app.handle(request(method, url)),
    };
  },
  async fastify() {
    let routes: Built[] = [];
    subscribe("fastify.initialization", ({ fastify }: Built) => {
      routes = [];
      fastify.addHook("onRoute", (route: Built) => void routes.push(route));
    });
    return async (app) => {
      await app.ready();
      return {
        table: routes.flatMap((it) => [it.method].flat().map((by): Row => [by, it.url])),
        send: (method, url) => app.inject({ method, url, headers }),
      };
    };
  },
};
