# The bases are arguments so that a mirror or a hardened image can stand in. The first needs cargo and
# a C compiler; the second needs only glibc and libgcc, no older than the first's.
ARG BUILD_IMAGE=rust:1.95-slim-bookworm
ARG RUNTIME_IMAGE=debian:bookworm-slim

FROM ${BUILD_IMAGE} AS build
WORKDIR /src
COPY . .
# The caches keep the dependencies between builds. cargo goes by the age of files, hence the touch.
RUN --mount=type=cache,id=iteralign-crates,target=/usr/local/cargo/registry \
    --mount=type=cache,id=iteralign-target,target=/src/target \
    touch src/lib.rs \
    && cargo build --release --locked \
    && install -D -s target/release/iteralign /out/iteralign \
    && install -d /out/volume/data

FROM ${RUNTIME_IMAGE}
COPY --from=build /out/iteralign /usr/local/bin/iteralign
COPY --from=build --chown=10001:10001 /out/volume/ /
# A number, so that Kubernetes can tell that it is not root.
USER 10001:10001
ENV ITERALIGN_LISTEN=0.0.0.0:8080 \
    ITERALIGN_DATABASE=sqlite:///data/iteralign.db \
    TMPDIR=/data
WORKDIR /data
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s CMD ["iteralign", "health"]
STOPSIGNAL SIGTERM
ENTRYPOINT ["iteralign"]
CMD ["serve"]
