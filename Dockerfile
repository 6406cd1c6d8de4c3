FROM node:22-bookworm-slim AS build
WORKDIR /source
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
# The image holds what the package holds, with the dependency versions of the lock file.
RUN mkdir /packed /app \
  && npm pack --pack-destination /packed \
  && tar -xzf /packed/*.tgz -C /app --strip-components=1 \
  && cp package-lock.json /app \
  && npm ci --prefix /app --omit=dev --omit=optional --ignore-scripts --no-audit --no-fund

FROM node:22-bookworm-slim
COPY --from=build /app /app
RUN chmod +x /app/dist/server/sluice.js \
  && ln -s /app/dist/server/sluice.js /usr/local/bin/sluice \
  && install -d -o node -g node -m 700 /data
ENV HOST=0.0.0.0 PORT=3000 SLUICE_DATA_DIR=/data
USER node
WORKDIR /data
VOLUME /data
EXPOSE 3000
HEALTHCHECK --interval=10s --start-period=60s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/api/health`).then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["sluice"]
CMD ["start"]
