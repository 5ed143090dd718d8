#ifndef ACCOUNTS_H
#define ACCOUNTS_H

#define ACCOUNTS 100

#endif
