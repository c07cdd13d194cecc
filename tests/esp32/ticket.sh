# shellcheck shell=bash
# ticket_address CHIP: in hidden retention RAM, behind the budget and its MAC.
ticket_address() {
    case $1 in
    esp32c6) echo $((0x50003800 + 80)) ;;
    esp32c3) echo $((0x50001800 + 80)) ;;
    esac
}
