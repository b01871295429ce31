import { flatRoutes } from "remix-flat-routes";

export default {
  ignoredRouteFiles: ["**/*"],
  routes: (defineRoutes) => flatRoutes("routes", defineRoutes, { ignoredRouteFiles: ["**/__*.*"] }),
};
