/** The immutable graph of a flow, with its embedded flows expanded. */
package dev.headway.jobtracker.graph;
