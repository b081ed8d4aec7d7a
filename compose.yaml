# Three replicas on PostgreSQL, behind nginx. Put both secrets in .env first:
#   printf 'POSTGRES_PASSWORD=%s\nJOBWIRE_SECRET_KEY=%s\n' $(openssl rand -hex 32) $(openssl rand -hex 32) > .env
services:
  proxy:
    image: nginx:1.28
    ports: ["127.0.0.1:3104:3104"]
    volumes: ["./deploy/nginx.conf:/etc/nginx/nginx.conf:ro"]
    depends_on:
      jobwire:
        condition: service_healthy
        # nginx looks up the replicas' addresses only when it starts.
        restart: true
    restart: unless-stopped

  jobwire:
    build: .
    deploy:
      replicas: 3
    environment:
      DATABASE_URL: postgres://jobwire:${POSTGRES_PASSWORD:?}@database/jobwire
      JOBWIRE_SECRET_KEY: ${JOBWIRE_SECRET_KEY:?}
      JOBWIRE_PUBLIC_URL: ${JOBWIRE_PUBLIC_URL:-http://localhost:3104}
      JOBWIRE_TRUSTED_PROXIES: 172.28.31.0/24
      JOBWIRE_LOG_FORMAT: json
    depends_on:
      database:
        condition: service_healthy
    stop_grace_period: 30s
    restart: unless-stopped

  database:
    image: postgres:17
    environment:
      POSTGRES_USER: jobwire
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: pg_isready -h localhost -U jobwire
      interval: 2s
      retries: 30
    restart: unless-stopped

networks:
  default:
    ipam:
      config:
        - subnet: 172.28.31.0/24

volumes:
  database:
