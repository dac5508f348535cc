FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN make build && mkdir -p /root/empty/tmp

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
# Zip and xlsx uploads, and sorted exports, pass through /tmp.
COPY --from=build --chown=65532:65532 /root/empty/ /
COPY --from=build /src/bin/dmh /dmh
USER 65532:65532
# The image has no PostgreSQL and no data folder: set DMH_DATABASE_URL and DMH_ADMIN_KEY.
ENV DMH_LISTEN=:8080
EXPOSE 8080
ENTRYPOINT ["/dmh"]
CMD ["serve"]
