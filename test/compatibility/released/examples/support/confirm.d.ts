export declare function confirm(question: string): Promise<boolean>;
