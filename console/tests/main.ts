/** One process and one browser run them all. tests/console/test_console.sh starts the servers. */
import "./views";
import "./energy";
import "./access";
import "./devices";
import "./releases";
import "./text";
import "./fleet";
