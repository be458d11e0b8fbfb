# docker build -t codecomp-monitor .
# docker build -t codecomp-monitor:cuda --build-arg TORCH_BACKEND=cu132 .
FROM python:3.11-slim-bookworm AS base

FROM base AS build
# Which build of torch uv installs. The CUDA builds bring their own libraries, so both share one base.
ARG TORCH_BACKEND=cpu
ENV UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1 UV_TORCH_BACKEND=${TORCH_BACKEND} VIRTUAL_ENV=/opt/monitor
WORKDIR /source
COPY pyproject.toml constraints.txt ./
# hadolint ignore=DL3013
RUN pip install --no-cache-dir --constraint constraints.txt uv \
    && uv venv "$VIRTUAL_ENV" \
    && uv pip install --constraint constraints.txt --requirement pyproject.toml
COPY README.md LICENSE ./
COPY monitor monitor
RUN uv pip install --no-deps .

FROM base
RUN groupadd --gid 10001 monitor \
    && useradd --uid 10001 --gid monitor --no-log-init --home-dir /var/cache/monitor monitor \
    && install -d -o monitor -g monitor -m 700 /var/lib/monitor /var/cache/monitor
COPY --from=build /opt/monitor /opt/monitor
ENV PATH=/opt/monitor/bin:$PATH \
    HF_HOME=/var/cache/monitor/huggingface \
    MONITOR_STATE=/var/lib/monitor \
    MONITOR_HOST=0.0.0.0 \
    MONITOR_PORT=8080
USER 10001:10001
VOLUME ["/var/lib/monitor", "/var/cache/monitor"]
EXPOSE 8080
# The first start downloads the encoder.
HEALTHCHECK --start-period=10m --interval=15s --timeout=5s \
    CMD ["python", "-c", "import os, urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:%s/healthz' % os.environ['MONITOR_PORT'])"]
ENTRYPOINT ["monitor"]
CMD ["run"]
