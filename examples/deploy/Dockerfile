# From the repository's root: docker build -f examples/deploy/Dockerfile -t threadkeep .
FROM node:24-bookworm AS build
WORKDIR /src
COPY . .
RUN npm run build && mkdir /out && npm pack --ignore-scripts --pack-destination /out

FROM node:24-bookworm-slim
RUN apt-get update \
  && apt-get install -y --no-install-recommends ca-certificates git procps tini \
  && rm -rf /var/lib/apt/lists/*
COPY --from=build /out /tmp/package
RUN npm install --global --ignore-scripts /tmp/package/*.tgz && rm -r /tmp/package
# Install your agents here, and the tools that they need to build and test your code.
RUN install -d -o node -g node /workspace
USER node
WORKDIR /workspace
# tini collects the processes that agents leave, and passes SIGTERM to Threadkeep alone.
ENTRYPOINT ["tini", "--", "threadkeep"]
CMD ["serve", "--no-link", "--host", "0.0.0.0", "--port", "7420"]
