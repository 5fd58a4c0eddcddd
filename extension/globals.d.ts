declare const BUILD_STAMP: string;
