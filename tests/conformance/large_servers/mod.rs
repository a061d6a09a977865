//! Application servers and plugin hosts, running and from their files. Only `.ci/servers` runs these.

mod applications;
mod images;
mod karaf;
mod liberty;
mod others;
mod sample;
mod server;
mod wildfly;
