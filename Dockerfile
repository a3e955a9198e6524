FROM python:3.13-slim AS build
ARG EXTRAS=postgresql
WORKDIR /source
COPY . .
RUN python -m venv /opt/fenlei && /opt/fenlei/bin/pip install --no-cache-dir ".[${EXTRAS}]"

FROM python:3.13-slim
RUN useradd --uid 10001 --no-create-home --home-dir /data fenlei \
    && install --directory --owner fenlei --group fenlei --mode 700 /data
COPY --from=build /opt/fenlei /opt/fenlei
ENV PATH=/opt/fenlei/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    XDG_DATA_HOME=/data
USER 10001
WORKDIR /data
VOLUME /data
ENTRYPOINT ["fenlei"]
CMD ["run"]
