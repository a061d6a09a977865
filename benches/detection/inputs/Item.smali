.class public Lshop/Item;
.super Ljava/lang/Object;
.field public name:Ljava/lang/String;
