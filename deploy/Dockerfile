# From the top of the checkout: docker build -f deploy/Dockerfile -t fray .
FROM debian:12-slim AS build
RUN apt-get update && apt-get install --yes --no-install-recommends ca-certificates dpkg-dev file
WORKDIR /fray
COPY . .
RUN ./run.sh build && cpack --config build/CPackConfig.cmake -B /packages

FROM debian:12-slim
RUN --mount=from=build,source=/packages,target=/packages \
    apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates /packages/fray_*.deb \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home --home-dir /var/lib/fray fray
COPY deploy/container.toml /etc/fray/fray.toml
# Huge pages for the heap, where the kernel gives them only on request.
ENV GLIBC_TUNABLES=glibc.malloc.hugetlb=1
USER 10001
WORKDIR /var/lib/fray
VOLUME /var/lib/fray
EXPOSE 7777 8080
ENTRYPOINT ["fray"]
CMD ["serve", "--config", "/etc/fray/fray.toml", "--json"]
