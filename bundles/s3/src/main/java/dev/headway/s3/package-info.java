/** The client of S3, on the AWS SDK. */
package dev.headway.s3;
