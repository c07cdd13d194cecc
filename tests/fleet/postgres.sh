# shellcheck shell=bash
# A private PostgreSQL in a temporary folder, on a Unix socket there and on no port.
postgres_bin=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -n 1)
[ -d "$postgres_bin" ] || postgres_bin=$(dirname "$(command -v initdb || echo /absent/initdb)")
postgres_home=

postgres_is_installed() {
    [ -x "$postgres_bin/initdb" ]
}

# PostgreSQL refuses to run as root.
postgres_tool() {
    local as=()
    [ "$(id -u)" -ne 0 ] || as=(runuser -u postgres --)
    (cd / && "${as[@]}" "$postgres_bin/$1" "${@:2}")
}

postgres_control() {
    postgres_tool pg_ctl --pgdata "$postgres_home/data" --log "$postgres_home/log" --silent "$@"
}

# postgres_start [SETTING...]
postgres_start() {
    postgres_home=$(mktemp -d /tmp/pqboot-pg.XXXXXX) # a socket's path must be short
    [ "$(id -u)" -ne 0 ] || chown postgres "$postgres_home"
    postgres_tool initdb --pgdata "$postgres_home/data" --username pqboot --auth trust --no-sync \
        --locale C >/dev/null
    printf '%s\n' "listen_addresses = ''" "unix_socket_directories = '$postgres_home'" \
        "port = 5432" "$@" >>"$postgres_home/data/postgresql.conf"
    postgres_control start
}

postgres_stop() {
    if [ -n "$postgres_home" ]; then
        postgres_control stop --mode immediate || true
        rm -rf "$postgres_home"
    fi
}

postgres_url() {
    echo "postgresql://pqboot@:5432/$1?host=$postgres_home"
}

# postgres_create NAME: makes an empty database, and prints its URL.
postgres_create() {
    "$postgres_bin/psql" -qX "$(postgres_url postgres)" -c "CREATE DATABASE $1" && postgres_url "$1"
}
