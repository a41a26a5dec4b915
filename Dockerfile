FROM node:22-slim AS build
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
RUN npm run build
# Optional packages stay: they hold the codecs' binaries. The compiler is an optional peer, so it is removed by name.
RUN npm prune --omit=dev --ignore-scripts --no-audit --no-fund && rm -r node_modules/typescript

FROM node:22-slim
ENV NODE_ENV=production PROBATIVE_HOST=0.0.0.0 PROBATIVE_PORT=4000 PROBATIVE_DATA_DIR=/data
WORKDIR /app
RUN install -d -o node -g node /data /speech /checkpoints
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/package.json /app/LICENSE ./
COPY --from=build /app/dist/bin dist/bin
COPY --from=build /app/schemas schemas
COPY --from=build /app/examples examples
# The image's `node` user, by number so that Kubernetes can tell it is not root.
USER 1000:1000
EXPOSE 4000
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PROBATIVE_PORT}/readyz`).then((r) => process.exit(r.ok ? 0 : 1))"]
ENTRYPOINT ["node", "dist/bin/probative.js"]
CMD ["serve"]
