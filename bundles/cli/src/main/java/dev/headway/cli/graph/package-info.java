/** The command that draws a flow's graph. */
package dev.headway.cli.graph;
