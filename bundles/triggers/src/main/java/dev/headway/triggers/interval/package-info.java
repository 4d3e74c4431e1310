/** Determines which intervals of a flow are done. */
package dev.headway.triggers.interval;
